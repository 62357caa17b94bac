//! What a game needs from its surroundings.

/// Where a game's output goes. Wrapping, styling and storage are the host's.
pub trait Host {
    /// Takes a piece of UTF-8 text. Lines are not wrapped.
    fn write(&mut self, text: &[u8]);

    /// Takes something other than text, which it may ignore.
    fn event(&mut self, _event: Event) {}

    /// Where saves are kept, if anywhere.
    fn saves(&mut self) -> Option<&mut dyn Saves> {
        None
    }

    /// Starts or stops keeping a copy of the text, and says whether it could.
    fn transcribe(&mut self, _on: bool) -> bool {
        false
    }

    /// Asked on a target with no operating system, which has nothing else to catch an overflow.
    /// Rules that are nesting then stop, as they do when they are too deep.
    fn is_stack_low(&self) -> bool {
        false
    }

    /// Hears a mark that was compiled in for the tools, with the actor, the slots and the line.
    #[doc(hidden)]
    fn mark(&mut self, _mark: usize, _values: [i32; 4], _line: &[u8]) {}

    /// Starts or stops catching text for other players, and gives what was caught.
    #[doc(hidden)]
    fn divert(&mut self, _on: bool) -> &[u8] {
        &[]
    }
}

/// Something other than text that a host may want to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The text that follows has this style.
    Style(Style),
    /// A wait for a key.
    Pause,
    /// A wait of this many milliseconds, with no input.
    Wait(u32),
    /// The screen is to be cleared.
    Clear,
    /// The story has just ended.
    Ended(Ending),
}

/// How the text that follows should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Ordinary text.
    Plain,
    /// Usually italic.
    Emphasis,
    /// Usually bold.
    Strong,
    /// The name of a room or of the game.
    Title,
    /// A picture or a layout, which must not be wrapped.
    Verbatim,
}

/// How a story ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By `win`, or by running out of scenes.
    Won = 1,
    /// By `lose`.
    Lost,
}

/// The longest name of a save, in bytes.
pub const SAVE_NAME: usize = 60;

/// The storage could not do it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StorageError;

/// One game's saves. A name is the player's own text: it may hold any bytes, and is not a path.
pub trait Saves {
    /// Starts a new save. An old one of that name must stay whole until [`Self::commit`].
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError>;

    /// Adds to the new save.
    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError>;

    /// Puts the new save in the old one's place, all at once.
    fn commit(&mut self) -> Result<(), StorageError>;

    /// Chooses the save that [`Self::read_at`] reads, and gives its length.
    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError>;

    /// Fills the whole buffer.
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError>;

    /// Copies out the first name that sorts after `previous`, and gives its length.
    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize>;
}

/// [`Saves::name_after`], for a store that can visit its names in some order of its own.
#[doc(hidden)]
pub struct LeastAfter<'a> {
    pub previous: &'a [u8],
    pub name: &'a mut [u8; SAVE_NAME],
    pub length: Option<usize>,
}

impl LeastAfter<'_> {
    #[inline]
    pub fn offer(&mut self, other: &[u8]) {
        let least = self.length.and_then(|length| self.name.get(..length));
        if other > self.previous && least.is_none_or(|least| other < least) {
            self.name.iter_mut().zip(other).for_each(|(place, &byte)| *place = byte);
            self.length = Some(other.len());
        }
    }
}

/// Discards everything.
impl Host for () {
    fn write(&mut self, _text: &[u8]) {}
}
