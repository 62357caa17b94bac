//! Transcripts: a game as it is printed to a pipe, with `> ` before each command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn lines(transcript: &str) -> impl Iterator<Item = &str> {
    transcript.trim_start_matches('\u{feff}').split(['\n', '\r'])
}

/// What was typed, in order.
pub fn commands(transcript: &str) -> impl Iterator<Item = &str> {
    lines(transcript)
        .filter_map(|line| if line == ">" { Some("") } else { line.strip_prefix("> ") })
}

/// The game's own text, with a space before any line that would pass for a command.
pub fn reply(text: &str) -> String {
    text.split_inclusive('\n')
        .flat_map(|line| [if line.starts_with('>') { " " } else { "" }, line])
        .collect()
}

/// A command and its reply, as a transcript has them.
pub fn exchange(command: &str, text: &str) -> String {
    format!("\n> {command}\n{}", reply(text))
}

/// Without what an editor may change unasked, so that two can be compared.
pub fn normalised(transcript: &str) -> String {
    let transcript = transcript.replace("\r\n", "\n");
    let lines = lines(transcript.trim_end())
        .map(|line| line.strip_prefix(' ').filter(|rest| rest.starts_with('>')).unwrap_or(line));
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Those of a folder that have this extension, in order.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = all
        .filter(|file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)))
        // Such as the `._` files that macOS leaves.
        .filter(|file| {
            file.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        })
        .collect();
    files.sort();
    files
}

/// Panics unless a baked game gives each transcript in a folder. It starts each with no saves.
pub fn assert_all(program: impl AsRef<Path>, folder: impl AsRef<Path>) {
    let transcripts = files(folder.as_ref(), "txt");
    assert!(!transcripts.is_empty(), "there is no transcript in {}", folder.as_ref().display());
    for file in transcripts {
        let expected = std::fs::read_to_string(&file)
            .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let actual = normalised(&play(program.as_ref(), &expected).expect("the game runs"));
        let ends = ["(nothing more)"];
        let pairs = normalised(&expected)
            .lines()
            .chain(ends)
            .zip(actual.lines().chain(ends))
            .enumerate()
            .find(|(_, (old, new))| old != new)
            .map(|(line, (old, new))| {
                format!("{}:{} differs\n- {old}\n+ {new}", file.display(), line + 1)
            });
        assert!(
            pairs.is_none(),
            "{}\n`talekiln test` shows more, and can accept the new text",
            pairs.unwrap_or_default()
        );
    }
}

fn play(program: &Path, transcript: &str) -> std::io::Result<String> {
    let (input, data) = (
        commands(transcript).flat_map(|command| [command, "\n"]).collect::<String>(),
        tempfile::tempdir()?,
    );
    let mut game = Command::new(program);
    let mut game = game
        .args(["--seed", "0"])
        .env("XDG_DATA_HOME", data.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    // A game that quits leaves the rest unread.
    let pipe = game.stdin.take();
    std::thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(input.as_bytes())));
    Ok(String::from_utf8_lossy_owned(game.wait_with_output()?.stdout))
}
