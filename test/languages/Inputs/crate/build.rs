fn main() {
    println!("cargo::rustc-check-cfg=cfg(from_user)");
}
