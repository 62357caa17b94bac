//! Finding and reading an author's files.

use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 32 << 20;

/// What a folder holds, less hidden files.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).map(|name| folder.join(name))
}

/// The file of this name, in whatever case the folder has it.
pub fn find_in(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    let is_it = |file: &PathBuf| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    if exact.exists() { exact } else { entries(folder).find(is_it).unwrap_or(exact) }
}

/// Gives the cause if it cannot.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > LARGEST_FILE {
        return Err(format!("it is over {} MiB; split it into several", LARGEST_FILE >> 20));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line} is not UTF-8; save the file with that encoding")
    })
}
