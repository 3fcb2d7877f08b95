go:
  name: Go
  rank: 40
  extensions: [.go]
  # Go passes over tests, and refuses or ignores a name that starts with a sign.
  reserved_names: ["*_test.go", "[[:punct:] ]*"]
  platforms: {dmoj: [GO], judge0: [60, 95, 106, 107], polygon: [go*], sandbox-fusion: [go]}
  home_parts: [pkg, src, VERSION, go.env]
  tools: [go]
  places: [/usr/local/go/bin, /usr/lib/go-*/bin, ~/sdk/go*/bin, /snap/go/current/bin]
  package: golang-go
  version: ["{tool}", version]
  dialects:
    judge0/60: {flags: [-gcflags=-lang=go1.13]}
    judge0/95: {flags: [-gcflags=-lang=go1.18]}
  # Builds the usual packages. A compile writes to a cache of its own, made of links to this one, so
  # any other package works too. -e passes over those that an older Go lacks.
  prepare:
    command: ["{tool}", list, -e, -export, -deps, -f, "", bufio, bytes, cmp, container/heap,
              container/list, fmt, io/ioutil, log, maps, math/big, math/rand, os, regexp, slices,
              sort, strconv, strings]
    keep: [.cache]
  compile: [/bin/sh, -c, 'cp -rs --no-preserve=mode "$0/.cache" . && exec "$@"', "{prepared}",
            "{tool}", build, "-ldflags=-s -w", -o, solution, "{flags}", "{sources_beside_main}"]
  compile_environment: ["GOROOT={home}", "GOCACHE={work}/.cache", GO111MODULE=auto, CGO_ENABLED=0,
                        GOTOOLCHAIN=local, GOPROXY=off, GOMAXPROCS=2]
  compile_seconds: 30
  keep: [solution]
  run: ["{program}/solution"]
  # Without a limit, the collector lets the heap grow to twice what is live.
  run_environment: [GOMAXPROCS=1, "GOMEMLIMIT={memory_mib}MiB"]
  extra_memory_mib: 16
  self_test: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }
