//! The games' transcripts, baked and through `talekiln play`. `UPDATE=1` rewrites them.

use std::process::Command;

use talekiln_tests::programs::{commands, games, program, run};

#[test]
fn the_games_are_clean_and_their_transcripts_reach_every_room() {
    for (world, _) in games() {
        for arguments in [&["check", "--prose", "--strict"][..], &["test"]] {
            let output = run(Command::new(program("talekiln")).args(arguments).arg(&world), "");
            let said = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
            assert!(output.status.success() && !said.contains("rooms, but not"), "{said}");
        }
    }
}

#[test]
fn baked_games_and_the_command_give_their_transcripts() {
    let (talekiln, data) = (program("talekiln"), tempfile::tempdir().unwrap());
    let mut played = 0;
    for (world, transcripts) in games() {
        let baked = program(world.file_stem().unwrap().to_str().unwrap());
        for file in transcripts {
            let expected = std::fs::read_to_string(&file).unwrap();
            let input = commands(&expected).join("\n") + "\n";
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
