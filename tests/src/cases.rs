//! Runs a `.cases` file. Each case is a small world, some commands, and what must then hold.
//!
//! ```text
//! == NAME              starts a case, in a lit hall with a yard to the east
//! : ID PLACE WORDS…    a thing, named after its id up to any digit; each word is a trait or KEY=TOML
//! | TOML               a line of the world, under the last thing or table
//! hall TOML            a line of `[room.hall]`; likewise `yard`, `game` and `player`
//! > COMMAND            the player types this
//! + TEXT, - TEXT       the reply has, or lacks, this
//! = TEXT               the reply is exactly this, with `/` for a new line
//! ? CONDITION          this holds, in the language of rules
//! ```

use std::fmt::Write;

use crate::Session;

/// Panics with every case that fails.
pub fn run(file: &str) {
    let cases: Vec<_> = file.split("\n== ").skip(1).collect();
    assert!(!cases.is_empty());
    let failures = cases.iter().filter_map(|case| {
        let (name, body) = case.split_once('\n').expect("a case has a body");
        play(body).err().map(|failure| format!("== {name}\n{failure}\n"))
    });
    let failures: Vec<_> = failures.collect();
    assert!(
        failures.is_empty(),
        "{} of {} cases fail\n\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n")
    );
}

fn lines(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let meant = body.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    meant.map(|line| line.split_once(' ').unwrap_or((line, "")))
}

fn world(body: &str) -> String {
    let under = |table| {
        lines(body)
            .filter(move |line| line.0 == table)
            .map(|line| line.1)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let way_out = |table, default| if under(table).contains("exits.") { "" } else { default };
    let mut world = format!(
        "[game]\ntitle = 'Case'\nstart = 'hall'\n{}\n[player]\n{}\n\
         [room.hall]\nname = 'Hall'\ntext = 'A bare hall.'\n{}\n{}\n\
         [room.yard]\nname = 'Yard'\ntext = 'A bare yard.'\n{}\n{}\n",
        under("game"),
        under("player"),
        way_out("hall", "exits.east = 'yard'"),
        under("hall"),
        way_out("yard", "exits.west = 'hall'"),
        under("yard"),
    );
    let mut probes = String::from(
        "[verb.probe]\npatterns = ['probe N:number']\nis = ['timeless', 'after_ending']\n",
    );
    for (number, line) in lines(body).enumerate() {
        match line {
            ("|", toml) => writeln!(world, "{toml}"),
            (":", shorthand) => writeln!(world, "{}", thing(shorthand)),
            ("?", condition) => writeln!(
                probes,
                "[[rule]]\ninstead = 'probe {number}'\nwhen = '''{condition}'''\nsay = 'holds'"
            ),
            _ => Ok(()),
        }
        .expect("a string takes any text");
    }
    world + &probes
}

fn thing(shorthand: &str) -> String {
    let mut words = shorthand.split(' ');
    let (id, place) = words.next().zip(words.next()).expect("an id and a place");
    let (keys, traits): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
    let name = id.trim_end_matches(|letter: char| letter.is_ascii_digit()).replace('_', " ");
    let name = if keys.iter().any(|key| key.starts_with("name=")) {
        String::new()
    } else {
        format!("name = '{name}'")
    };
    let place = if place == "-" { String::new() } else { format!("in = '{place}'") };
    format!("[thing.{id}]\n{name}\n{place}\nis = {traits:?}\n{}", keys.join("\n").replace('~', " "))
}

fn play(body: &str) -> Result<(), String> {
    let compiled = talekiln_compiler::load_text("case.toml", &world(body))
        .map_err(|report| report.to_string())?;
    let mut session = Session::new(compiled.output);
    let (mut transcript, mut checks) = (String::new(), 0);
    for (number, (sign, text)) in lines(body).enumerate() {
        let holds = match sign {
            ">" => {
                transcript += &format!("> {text}\n{}", session.play(text));
                continue;
            }
            "+" => session.reply.contains(text),
            "-" => !session.reply.contains(text),
            "=" => session.reply.trim_end().replace('\n', "/") == text,
            "?" => session.clone().play(format!("probe {number}")).starts_with("holds\n"),
            ":" | "|" | "hall" | "yard" | "game" | "player" => continue,
            _ => return Err(format!("no line starts with `{sign}`")),
        };
        checks += 1;
        if !holds {
            return Err(format!("{transcript}FAILED: {sign} {text}"));
        }
    }
    if checks == 0 { Err("it checks nothing".to_owned()) } else { Ok(()) }
}
