#[test]
fn transcripts() {
    talekiln::transcript::assert_all(env!("CARGO_BIN_EXE_NAME"), "transcripts");
}
