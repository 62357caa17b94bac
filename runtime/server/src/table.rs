//! The game that the players sit round.

use std::collections::HashMap;
use std::time::{Duration, Instant, SystemTime};

use talekiln_engine::{Game, LINE, ObjectId, Verdict, World};
use talekiln_memory::Memory;

use crate::save_file::SaveFile;
use crate::{ServeOptions, is_unprintable, log};

const NO_NAME: &str = "Start the line with your name and a colon, as in \"Ada: look\".";

pub struct Table {
    game: Game<'static>,
    world: &'static World,
    file: Option<SaveFile>,
    /// The last save failed, and that has been logged.
    is_failing: bool,
    last_seen: HashMap<ObjectId, Instant>,
    opened: Instant,
    longest_away: Duration,
}

impl Table {
    pub fn open(world: &'static World, options: &ServeOptions) -> Result<Self, String> {
        let game =
            Game::new(world, vec![0; world.memory()].leak()).filter(|_| world.seats.count > 0);
        let mut game = game.ok_or("this world has no seats: bake it with `players = N`")?;
        let clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
        game.start(options.seed.unwrap_or(clock), &mut ());
        let file = options.save.as_deref().map(|path| {
            let resumed = SaveFile::open(path)
                .map_err(|error| error.to_string())
                .and_then(|file| resume(&mut game, file));
            resumed.map_err(|cause| format!("cannot use {}: {cause}", path.display()))
        });
        Ok(Self {
            file: file.transpose()?,
            game,
            world,
            is_failing: false,
            last_seen: HashMap::new(),
            opened: Instant::now(),
            longest_away: Duration::from_secs(options.away.into()),
        })
    }

    pub fn play(&mut self, sent: &[u8]) -> Vec<u8> {
        // The engine refuses a long line before it reads a word of it.
        let text = String::from_utf8_lossy(sent);
        // It also refuses a name with anything odd in it.
        let (name, command) = text.split_at(text.find(':').unwrap_or(0));
        let cleaned = name.to_owned() + &command.replace(is_unprintable, " ");
        let line = if sent.len() > LINE { sent } else { cleaned.as_bytes() };
        if line.len() <= LINE && !line.contains(&b':') {
            return NO_NAME.into();
        }
        if line.len() <= LINE && self.game.would_turn_away(line) {
            self.dismiss_an_absentee();
        }
        let mut reply = Memory::default();
        self.game.play(line, &mut reply);
        self.last_seen.extend(self.game.sender(line).map(|seat| (seat, Instant::now())));
        reply.text
    }

    fn dismiss_an_absentee(&mut self) {
        let seen = |seat| (self.last_seen.get(&seat).copied().unwrap_or(self.opened), seat);
        let longest = self.world.seats.all().map(seen).min();
        if let Some((_, seat)) = longest.filter(|(seen, _)| seen.elapsed() >= self.longest_away) {
            self.game.dismiss(seat);
        }
    }

    pub fn has_save_file(&self) -> bool {
        self.file.is_some()
    }

    /// Gives false if a change could not be kept.
    pub fn save(&mut self) -> bool {
        let Some(file) = self.file.as_ref().filter(|_| self.is_failing || self.game.is_unsaved())
        else {
            return true;
        };
        let written = file.write(&Memory::snapshot(&mut self.game).unwrap_or_default());
        if let Some(error) = written.as_ref().err().filter(|_| !self.is_failing) {
            log(&format!("error: cannot save, so play goes on unsaved: {error}"));
        }
        self.is_failing = written.is_err();
        written.is_ok()
    }
}

fn resume(game: &mut Game, file: SaveFile) -> Result<SaveFile, String> {
    if let Some(save) = file.read().map_err(|error| error.to_string())? {
        let (verdict, losses) = Memory::restore(game, save.clone());
        match verdict {
            Verdict::Done => {}
            Verdict::OtherGame => return Err("it is a save of another game".into()),
            Verdict::TooNew => return Err("it needs a newer version of this program".into()),
            _ => return Err("it is damaged, or is not a save".into()),
        }
        if !losses.is_empty() {
            let copy = file.keep_a_copy(&save).map_err(|error| error.to_string())?;
            log(&format!("{}The save as it was is in {}", losses, copy.display()));
        }
    }
    file.write(&Memory::snapshot(game).unwrap_or_default()).map_err(|error| error.to_string())?;
    Ok(file)
}
