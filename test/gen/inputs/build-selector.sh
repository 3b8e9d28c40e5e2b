# shellcheck shell=bash
# selector DESCRIPTION TARGET: builds ./TARGET, a weir for that description.
selector() {
  weir-gen -I "$WEIR_ROOT/test/gen/inputs" "$1" -o "$2.c" "${@:3}"
  echo "const WeirTarget *const weir_linked_target_list[] = {&weir_target_$2, 0};" >>"$2.c"
  link_selector "$2.c" "$2"
}
