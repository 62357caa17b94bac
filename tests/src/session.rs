//! A game whose text and saves stay in memory.

use std::collections::BTreeMap;
use std::ops::Bound;

use talekiln::{Game, Host, ObjectId, SAVE_NAME, Saves, Status, StorageError, World};

/// Compiles a world that is meant to be sound.
#[track_caller]
pub fn compile(text: &str) -> &'static World {
    match talekiln_compiler::load_text("world.toml", text) {
        Ok(compiled) => compiled.output,
        Err(report) => panic!("{report}"),
    }
}

#[derive(Clone, Default)]
pub struct Memory {
    pub text: Vec<u8>,
    pub saves: BTreeMap<Vec<u8>, Vec<u8>>,
    /// The save being written or read.
    current: (Vec<u8>, Vec<u8>),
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
        self.reply = String::from_utf8_lossy(&std::mem::take(&mut self.host.text)).into_owned();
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
        let mut copy = self.clone();
        let mut host = Memory::default();
        assert!(copy.game().save(b"story", &mut host));
        host.saves.remove(&b"story"[..]).expect("the save")
    }
}

impl Host for Memory {
    fn write(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }
}

impl Saves for Memory {
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError> {
        self.current = (name.to_vec(), vec![]);
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        self.current.1.extend_from_slice(bytes);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        self.saves.extend([std::mem::take(&mut self.current)]);
        Ok(())
    }

    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError> {
        self.current.1.clone_from(self.saves.get(name).ok_or(StorageError)?);
        Ok(self.current.1.len())
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        buffer.copy_from_slice(
            self.current.1.get(offset..offset + buffer.len()).ok_or(StorageError)?,
        );
        Ok(())
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        let (next, _) =
            self.saves.range::<[u8], _>((Bound::Excluded(previous), Bound::Unbounded)).next()?;
        name[..next.len()].copy_from_slice(next);
        Some(next.len())
    }
}
