fn depth(n: u32) -> u32 {
    if n == 0 {
        return 0;
    }
    let frame = [1u32; 25];
    depth(n - 1) + unsafe { std::ptr::read_volatile(&frame) }[0]
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", depth(line.trim().parse().unwrap()));
}
