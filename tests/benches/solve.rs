//! Times `talekiln solve` on generated worlds. `ROOMS=300` makes them larger, and `KEEP=DIR` keeps
//! them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use talekiln_tests::locks::{FLAWS, LOCKS, SHAPES, questions, world};
use talekiln_tests::programs::{program, run};

const SEEDS: u64 = 3;

fn main() {
    let rooms = std::env::var("ROOMS").map_or(30, |rooms| rooms.parse().expect("a number"));
    let (talekiln, temporary) = (program("talekiln"), tempfile::tempdir().expect("a folder"));
    let folder = std::env::var_os("KEEP").map_or(temporary.path().to_owned(), PathBuf::from);
    let mut times = BTreeMap::<_, Vec<_>>::new();
    let kinds = SHAPES.iter().flat_map(|&shape| LOCKS.map(|locks| (shape, locks)));
    for (seed, (shape, locks)) in (0..).zip((0..SEEDS).flat_map(|_| kinds.clone())) {
        for flaw in FLAWS {
            let file = folder.join(format!("{shape:?}-{locks:?}-{flaw:?}-{seed}.toml"));
            std::fs::write(&file, world(rooms, shape, locks, flaw, seed)).expect("a file");
            for &(question, status) in questions(flaw) {
                let started = Instant::now();
                let output = run(Command::new(&talekiln).args(question.split(' ')).arg(&file), "");
                assert_eq!(output.status.code(), Some(status), "{question} {}", file.display());
                times
                    .entry(format!("{question}, flaw {flaw:?}"))
                    .or_default()
                    .push(started.elapsed());
            }
        }
    }
    for (question, mut times) in times {
        times.sort();
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        println!("{question:40} {} worlds, median {median:.2?}, worst {worst:.2?}", times.len());
    }
}
