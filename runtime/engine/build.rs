//! Tells the engine when it is being optimised for size, so that it leaves out its short cuts.

fn main() {
    // The `talekiln` command carries a copy of this crate, and finds it so.
    println!("cargo::metadata=home={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(small)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "s" || level == "z") {
        println!("cargo::rustc-cfg=small");
    }
}
