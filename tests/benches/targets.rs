//! What a command costs on the boards and in the page. It needs QEMU, Chromium and the Rust targets.

use std::time::Instant;

use talekiln_tests::board::Emulator;
use talekiln_tests::browser::Browser;
use talekiln_tests::builds::build;
use talekiln_tests::programs::{commands, root};

/// Tracing is slow, so the boards play only the start of a long game.
const TRACED: usize = 40;

fn main() -> std::io::Result<()> {
    for (game, transcript) in [("little-cave", "win"), ("outlook", "walkthrough")] {
        let world = root().join("games").join(game);
        let transcript =
            std::fs::read_to_string(world.join(format!("transcripts/{transcript}.txt")))?;
        let commands = commands(&transcript);
        let first = &commands[..commands.len().min(TRACED)];

        for target in ["microbit", "riscv"] {
            let mut board = Emulator::traced(target, &build(&world, target, &[]).0);
            let opening = board.instructions();
            let bytes: usize =
                first.iter().map(|line| board.send(&format!("{line}\r")).len()).sum();
            let [each, bytes] =
                [board.instructions() - opening, bytes].map(|sum| sum / first.len());
            println!(
                "{game}, {target}: {opening} instructions to open; {each} a command, for {bytes} bytes"
            );
        }

        let (browser, page) = (Browser::start(), build(&world, "web", &[]).0);
        let start = Instant::now();
        browser.open(&page);
        print!("{game}, page: {:.0?} to open; a command in each further 500:", start.elapsed());
        for _ in 0..6 {
            let start = Instant::now();
            browser.play(&["look"; 500]);
            print!(" {:.1?}", start.elapsed() / 500);
        }
        println!();
    }
    Ok(())
}
