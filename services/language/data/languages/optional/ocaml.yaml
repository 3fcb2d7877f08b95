ocaml:
  name: OCaml
  rank: 200
  extensions: [.ml]
  platforms: {dmoj: [OCAML], judge0: [65], polygon: [ocaml*]}
  # A file's name becomes that of its module.
  reserved_names: ["*[!a-z0-9_]*.ml", "[!a-z]*"]
  tools: [ocamlopt]
  places: [~/.opam/*/bin]
  package: ocaml
  version: [/bin/sh, -c, 'echo OCaml $("$0" -version)', "{tool}"]
  flags: [-O3, -inline, "100", -I, +unix, -I, +str, unix.cmxa, str.cmxa]
  # A module must come after those that it uses.
  compile: [/bin/sh, -c, 'set -f; exec "$@" $(ocamldep -sort $0 2>/dev/null || echo $0)', "{sources} ",
            "{tool}", "{flags}", "-I={each_folder}", -o, solution]
  keep: [solution]
  run: ["{program}/solution"]
  out_of_memory: [exception Out_of_memory, exception Stack_overflow]
  self_test: let () = Scanf.scanf " %d %d" (fun a b -> print_int (a + b))
