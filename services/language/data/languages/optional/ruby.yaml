ruby:
  name: Ruby
  rank: 200
  extensions: [.rb]
  interpreters: [ruby*]
  platforms:
    dmoj: [RUBY]
    judge0: {ids: [72], file: script.rb, interpreted: true}
    polygon: [ruby*]
    sandbox-fusion: {ids: [ruby], interpreted: true}
  mounts: [/var/lib/gems]
  tools: [ruby]
  places: [~/.rbenv/shims]
  package: ruby
  version: ["{tool}", --disable-gems, -e, 'puts "Ruby #{RUBY_VERSION}"']
  compile: [/bin/sh, -c, 'for file; do "$0" --disable-gems -c "$file" >/dev/null || exit; done',
            "{tool}", "{sources}"]
  keep: [.]
  run: ["{tool}", --backtrace-limit=16, "{main}"]
  run_environment: ["RUBY_THREAD_VM_STACK_SIZE={stack_kib}000"]
  extra_seconds: 0.1
  extra_memory_mib: 16
  out_of_memory: [(NoMemoryError), (SystemStackError)]
  self_test: puts gets.split.sum(&:to_i)
