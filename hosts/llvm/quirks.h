// Names of LLVM's that both routes know. C++ reads this too.
#ifndef WEIR_HOSTS_LLVM_QUIRKS_H
#define WEIR_HOSTS_LLVM_QUIRKS_H

// The flag on a load whose memory no store of the kernel can have changed.
#define WEIR_LLVM_UNCLOBBERED "amdgpu-noclobber"

// The key of the function information whose registers LLVM counts again each time that it reads them.
#define WEIR_LLVM_COUNTED_INFO "argumentInfo"

// The keys of the facts about a variadic function's unnamed arguments. The second is followed by a bank.
#define WEIR_LLVM_VARIADIC_REST "variadic.rest"
#define WEIR_LLVM_VARIADIC_SAVED "variadic.saved."

#endif
