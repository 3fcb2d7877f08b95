rust:
  name: Rust
  rank: 35
  extensions: [.rs]
  platforms: {dmoj: [RUST], judge0: [73, 108], polygon: [rust*], sandbox-fusion: [rust]}
  tools: [rustc]
  places: [~/.cargo/bin, ~/.rustup/toolchains/stable-*/bin]
  package: rustc
  version: ["{tool}", --version]
  flags: [-O, --edition=2021, -Ctarget-feature=+crt-static, -Crelocation-model=static,
          -Cstrip=symbols]
  dialects:
    icpc: {drop: [-O], flags: [-Copt-level=3]}
    judge0/*: {drop: [-O]}
    "@(cms|judge0/73)": {drop: [--edition=*]}
    sandbox-fusion: {drop: [-O, --edition=*]}
  compile: ["{tool}", "{flags}", --crate-name=solution, -o, solution, "{main}"]
  keep: [solution]
  run: ["{program}/solution"]
  self_test: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    }
