//! The workspace's own programs, built and run as a user would.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace")
}

/// The folder that cargo builds this profile in.
pub fn build_folder() -> PathBuf {
    let program = std::env::current_exe().expect("this program's path");
    let is_profile = |folder: &&Path| folder.ends_with("debug") || folder.ends_with("release");
    program.ancestors().find(is_profile).expect("the profile's folder").to_owned()
}

/// Builds one of the workspace's programs, in the profile that this one was built in.
pub fn program(name: &str) -> PathBuf {
    let folder = build_folder();
    // Naming a test turns on the features that the tests were built with, so nothing is built twice.
    let profile =
        if folder.ends_with("release") { &["--release"][..] } else { &["--test", "cases"] };
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(root())
        .args(["build", "--quiet", "--workspace", "--bin", name])
        .args(profile);
    assert!(cargo.status().expect("cargo runs").success(), "cannot build {name}");
    folder.join(name)
}

/// Runs a program to its end on this input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]> + Send) -> Output {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap_or_else(|error| panic!("cannot run {piped:?}: {error}"));
    let mut stdin = child.stdin.take().expect("a pipe");
    std::thread::scope(|scope| {
        // A game that quits leaves the rest unread.
        scope.spawn(move || stdin.write_all(input.as_ref()).ok());
        child.wait_with_output().expect("the program's output")
    })
}

/// Each bundled game's world, and its transcripts.
pub fn games() -> Vec<(PathBuf, Vec<PathBuf>)> {
    let entries = |folder: PathBuf| {
        folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path())
    };
    entries(root().join("games"))
        .map(|game| (game.clone(), entries(game.join("transcripts")).collect()))
        .collect()
}

pub fn commands(transcript: &str) -> Vec<&str> {
    talekiln::transcript::commands(transcript).collect()
}
