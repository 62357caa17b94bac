//! What can be an id.

/// The directions as exits and rules write them, in the engine's order.
pub const DIRECTIONS: [&str; 12] = [
    "north",
    "northeast",
    "east",
    "southeast",
    "south",
    "southwest",
    "west",
    "northwest",
    "up",
    "down",
    "in",
    "out",
];

const KEYWORDS: [&str; 9] = ["break", "else", "false", "for", "if", "let", "mut", "return", "true"];

pub const LONGEST_ID: usize = 64;

pub fn is_id(id: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_lowercase();
    let is_sound = |letter: char| is_letter(letter) || letter.is_ascii_digit() || letter == '_';
    id.starts_with(is_letter) && id.chars().all(is_sound) && id.len() <= LONGEST_ID
}

pub fn is_reserved(id: &str) -> bool {
    ["player", "none"].contains(&id) || KEYWORDS.contains(&id) || DIRECTIONS.contains(&id)
}
