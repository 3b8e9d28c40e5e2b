# Rewrites a bash script so that `set -e` sees the failures that it would pass over: those on the left of `&&`, and
# those that `!` makes. Where nothing can ask for a list's status, its `&&` becomes `;`. Elsewhere the list is followed
# by `passed`, which has the same status, and is a command that `set -e` does look at.

function start_list() { listed[level] = ""; has_and[level] = has_or[level] = is_negated[level] = 0 }

function end_list(    text) {
  text = listed[level]
  if (text ~ /\001[ \t\n]*(continue|break)[ \t]*$/) has_and[level] = is_negated[level] = 0  # a condition
  if (has_and[level] && !has_or[level] && !guards) gsub(AND "([ \t]*\n)?", ";", text)
  gsub(AND, "\\&\\&", text)
  done[level] = done[level] text (has_and[level] || is_negated[level] ? "; passed" : "")
  start_list()
}

function keep(count) {
  listed[level] = listed[level] substr(rest, 1, count)
  rest = substr(rest, count + 1)
}

function keep_through(ending,    at) {
  at = index(substr(rest, 2), ending)
  keep(at ? at + length(ending) : length(rest))
}

function open_level(count) {
  keep(count)
  guards++
  done[++level] = ""
  is_quoted[level] = 0
  start_list()
}

function close_level() {
  end_list()
  guards--
  listed[level - 1] = listed[level - 1] done[level]
  level--
  keep(1)
}

function is_at_start() { return listed[level] ~ /^[ \t\n]*$/ }

function separate(count) {
  end_list()
  done[level] = done[level] substr(rest, 1, count)
  rest = substr(rest, count + 1)
}

# After a line with `<<WORD`, everything up to WORD is text.
function end_line(    at) {
  separate(1)
  at = document == "" ? 0 : index("\n" rest, "\n" document "\n")
  if (at) separate(at + length(document))
  document = ""
}

function read_word(    word) {
  word = substr(rest, 1, RLENGTH)
  if (is_at_start() || listed[level] ~ /(\|\||\001|\(\))[ \t\n]*$/) {
    if (word ~ /^(if|elif|while|until|\{)$/) guards++
    if (word ~ /^(while|until)$/) loops++
    if (word == "then" || word == "}" || (word == "do" && loops && loops--)) guards -= guards > 0
    if (word == "!") is_negated[level] = 1
    if (word ~ /^(then|do|else)$/ && is_at_start()) return separate(RLENGTH)
  }
  keep(length(word))
}

function read_token() {
  if (rest ~ /^\\/) keep(2)
  else if (rest ~ /^\$\(\(/) keep_through("))")
  else if (rest ~ /^\$\(/) open_level(2)
  else if (rest ~ /^\$\{/) keep_through("}")
  else if (rest ~ /^"/) { is_quoted[level] = !is_quoted[level]; keep(1) }
  else if (is_quoted[level]) keep(1)
  else if (rest ~ /^'/) keep_through("'")
  else if (rest ~ /^\[\[ /) keep_through(" ]]")
  else if (rest ~ /^\(\(/) keep_through("))")
  else if (rest ~ /^\(\)/) keep(2)
  else if (rest ~ /^\(/) open_level(1)
  else if (rest ~ /^\)/ && level) close_level()
  else if (rest ~ /^<<</) keep(3)
  else if (match(rest, /^<<-? *['"]?[A-Za-z_]+['"]?/)) {
    document = substr(rest, 1, RLENGTH)
    keep(RLENGTH)
    gsub(/[^A-Za-z_]/, "", document)
  }
  else if (match(rest, /^&&[ \t]*\n?/)) { has_and[level] = 1; rest = AND substr(rest, 3); keep(RLENGTH - 1) }
  else if (match(rest, /^\|\|[ \t]*\n?/)) { has_or[level] = 1; keep(RLENGTH) }
  else if (match(rest, /^\|[ \t]*\n?/)) keep(RLENGTH)
  else if (rest ~ /^;/) separate(1)
  else if (rest ~ /^\n/) end_line()
  else if (rest ~ /^#/ && listed[level] ~ /(^|[ \t])$/) rest = substr(rest, index(rest, "\n"))
  else if (match(rest, /^[^ \t\n\\$"'();&|<]+/)) read_word()
  else keep(1)
}

BEGIN { AND = "\001"; level = 0; start_list() }
{ rest = rest $0 "\n" }
END {
  while (rest != "") read_token()
  while (level) close_level()
  end_list()
  printf "%s", done[0]
}
