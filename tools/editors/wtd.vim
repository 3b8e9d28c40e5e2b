" Vim syntax file for weir's target descriptions. Copy it to ~/.vim/syntax/, and add to your vimrc:
"   autocmd BufRead,BufNewFile *.wtd setfiletype wtd
if exists("b:current_syntax")
  finish
endif

syntax keyword wtdKeyword class copy cost defm defvar else for foreach function if impossible in include is legalize let
syntax keyword wtdKeyword multiclass not ordered priority reject repair return while yield
syntax keyword wtdDeclaration action bank def fact feature generic instruction intrinsic layout limit modifier regmask handled ignored refused operand
syntax keyword wtdDeclaration pointer processor regclass register regmask handled ignored refused subregister target
syntax keyword wtdRule adapt assign combine domain expand infer legal means require select uniformity unsupported
syntax keyword wtdWord constant false imm ins other outs predicate same true

syntax match wtdType "\<\%(v\d\+\)\=[sp]\d\+\>\|\<type\d\>"
syntax match wtdOpcode "\<G_\w\+\|@[[:alnum:]_.]\+"
syntax match wtdVariable "\$\h\w*"
syntax match wtdRegister "%\h\w*"
syntax match wtdOperator "!\h\w*\|=>\|->\|<-"
syntax match wtdNumber "\<\%(0x\x\+\%(\%(\.\x\+\)\=p[-+]\=\d\+\)\=\|0b[01]\+\|\d\+\%(\.\d\+\%(e[-+]\=\d\+\)\=\)\=\)\>"
syntax region wtdString start=+"+ skip=+\\.+ end=+"+ oneline
syntax match wtdComment "//.*" contains=@Spell
syntax region wtdComment start="/\*" end="\*/" contains=@Spell

highlight default link wtdKeyword Keyword
highlight default link wtdDeclaration Structure
highlight default link wtdRule Statement
highlight default link wtdWord Constant
highlight default link wtdType Type
highlight default link wtdOpcode Function
highlight default link wtdVariable Identifier
highlight default link wtdRegister Special
highlight default link wtdOperator Operator
highlight default link wtdNumber Number
highlight default link wtdString String
highlight default link wtdComment Comment

let b:current_syntax = "wtd"
