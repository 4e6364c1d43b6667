# The plugin holds no Python. This finds the installed package, and hands over to it.
# Usage: run.sh hook | start | mcp | beast ARGUMENT...

home=${BEAST_HOME:-$HOME/.beast-ledger}
case $home in "~/"*) home=$HOME/${home#"~/"} ;; esac
missing="Beast Ledger's plugin needs its Python package, and does nothing without it. In a clone of its \
repository, run 'uv tool install .' or 'pipx install .', then start a new session."

# Only built-in commands, since every hook pays for this.
is_set_up() {
  [ -f "$home/beast_hook.py" ] && [ -r "$home/interpreter.txt" ] &&
    { IFS= read -r python && IFS= read -r package; } <"$home/interpreter.txt" &&
    [ -x "$python" ] && [ -d "$package" ]
}

beast() {
  if is_set_up; then
    "$python" -E -P -m beast_ledger "$@"
    return
  fi
  for program in "$(command -v beast.exe)" "$(unset -f beast; command -v beast)" "$HOME/.local/bin/beast"; do
    if grep -qs beast_ledger "$program"; then # Other programs have that name too.
      "$program" "$@"
      return
    fi
  done
  echo "$missing" >&2
  return 127
}

say_once() {
  case $CLAUDE_CODE_ENTRYPOINT in sdk-*) return ;; esac # Nobody would see it.
  mkdir -p "$CLAUDE_PLUGIN_DATA" && mkdir "$CLAUDE_PLUGIN_DATA/told" && echo "{\"systemMessage\": \"$missing\"}"
}

# The client would report a server that exits at every start.
serve_nothing() {
  while IFS= read -r request; do
    id=$(printf '%s\n' "$request" | sed -nE 's/.*"id": ?([0-9]+|"[^"]*").*/\1/p')
    case $request in
    *'"initialize"'*)
      answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"beast-ledger","version":"0"}}'
      ;;
    *) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
  done
}

case $1 in
start | hook)
  if [ "$1" = start ] && ! is_set_up; then
    beast --plugin set-up </dev/null >/dev/null 2>&1
    case $? in 2 | 127) say_once 2>/dev/null ;; esac # It is too old, or not there.
  fi
  is_set_up && exec "$python" -I -S "$home/beast_hook.py" --plugin
  exit 0
  ;;
mcp) beast --plugin mcp || serve_nothing ;;
beast) "$@" ;;
esac
