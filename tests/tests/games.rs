//! The games' transcripts, baked and through `talekiln play`. `UPDATE=1` rewrites them.

use std::process::Command;

use talekiln_tests::programs::{program, root, run};

#[test]
fn baked_games_and_the_command_give_their_transcripts() {
    let (talekiln, data) = (program("talekiln"), tempfile::tempdir().unwrap());
    let mut played = 0;
    for game in root().join("games").read_dir().unwrap().map(|entry| entry.unwrap()) {
        let machine = game.path().join(game.file_name()).with_extension("gfl");
        let world = if machine.exists() { machine } else { game.path() };
        let baked = program(game.file_name().to_str().unwrap());
        for file in
            game.path().join("transcripts").read_dir().unwrap().map(|entry| entry.unwrap().path())
        {
            let expected = std::fs::read_to_string(&file).unwrap();
            let input: String = expected
                .lines()
                .filter_map(|line| Some(format!("{}\n", line.strip_prefix("> ")?)))
                .collect();
            let play = |command: &mut Command| {
                let output = run(command.env("XDG_DATA_HOME", data.path()), &input);
                assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
                String::from_utf8(output.stdout).unwrap()
            };
            let transcript = play(&mut Command::new(&baked));
            assert_eq!(
                transcript,
                play(Command::new(&talekiln).arg("play").arg(&world)),
                "{file:?}"
            );
            if std::env::var_os("UPDATE").is_some() {
                std::fs::write(&file, transcript).unwrap();
            } else {
                assert_eq!(transcript, expected, "{file:?}");
            }
            played += 1;
        }
    }
    assert!(played > 10);
}
