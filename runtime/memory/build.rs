fn main() {
    // The `talekiln` command carries a copy of this crate, and finds it so.
    println!("cargo::metadata=home={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
