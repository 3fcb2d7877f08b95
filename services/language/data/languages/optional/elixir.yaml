elixir:
  like: erlang
  name: Elixir
  rank: 300
  extensions: [.ex, .exs]
  platforms: {judge0: {ids: [57], file: script.exs, interpreted: true}}
  tools: [elixir]
  package: elixir
  version: [/bin/sh, -c, 'echo Elixir $(cat "$0/VERSION" 2>/dev/null || elixir --short-version)', "{home}"]
  support_files: []
  compile: ["{tool}", -e, "for name <- System.argv(), do: Code.string_to_quoted!(File.read!(name), file: name)",
            --, "{sources}"]
  keep: [.]
  run: ["{tool}", "{main}"]
  extra_seconds: 1
  self_test: IO.gets("") |> String.split() |> Enum.map(&String.to_integer/1) |> Enum.sum() |> IO.puts()
