//! A game whose text and saves stay in memory.

use talekiln::{Game, Memory, ObjectId, Status, World};

/// Compiles a world that is meant to be sound.
#[track_caller]
pub fn compile(text: &str) -> &'static World {
    match talekiln_compiler::load_text("world.toml", text) {
        Ok(compiled) => compiled.output,
        Err(report) => panic!("{report}"),
    }
}

#[derive(Clone)]
pub struct Session {
    pub world: &'static World,
    pub cells: Vec<u16>,
    pub host: Memory,
    pub status: Status,
    /// What the game last said.
    pub reply: String,
}

impl Session {
    pub fn new(world: &'static World) -> Self {
        Self::with(world, world.memory(), 0)
    }

    pub fn with(world: &'static World, cells: usize, seed: u32) -> Self {
        let mut session = Self {
            world,
            cells: vec![0; cells],
            host: Memory::default(),
            status: Status::Playing,
            reply: String::new(),
        };
        session.step(|game, host| game.start(seed, host));
        session
    }

    pub fn play(&mut self, line: impl AsRef<[u8]>) -> &str {
        self.step(|game, host| game.play(line, host))
    }

    fn step(&mut self, step: impl FnOnce(&mut Game, &mut Memory) -> Status) -> &str {
        self.status = step(
            &mut Game::new(self.world, &mut self.cells).expect("enough memory"),
            &mut self.host,
        );
        self.reply = self.host.take_text();
        &self.reply
    }

    pub fn game(&mut self) -> Game<'_> {
        Game::new(self.world, &mut self.cells).expect("enough memory")
    }

    #[track_caller]
    pub fn id(&self, id: &str) -> ObjectId {
        self.world.find(id).expect("a known id")
    }

    pub fn holder_of(&mut self, id: &str) -> &'static str {
        let (world, object) = (self.world, self.id(id));
        str::from_utf8(world.id_of(self.game().holder(object))).expect("an id")
    }

    /// Plays the commands of a transcript, and gives what a piped game would print after its opening.
    pub fn replay(&mut self, transcript: &str) -> String {
        let commands = crate::programs::commands(transcript).into_iter();
        commands.map(|command| format!("\n> {command}\n{}", self.play(command))).collect()
    }

    /// The whole story, as a save holds it.
    pub fn story(&self) -> Vec<u8> {
        Memory::snapshot(&mut self.clone().game()).expect("a world with saves")
    }
}
