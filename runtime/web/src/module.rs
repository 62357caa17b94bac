//! The wasm module's side: one function that the page calls, and the host that calls back.

use talekiln_engine::tables::Message;
use talekiln_engine::{Event, Game, Host, SAVE_NAME, Saves, Status, StorageError, Tables};

#[allow(unsafe_code)] // The page's functions touch no memory but the bytes that they are shown.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn write(text: *const u8, length: usize);
    safe fn event(kind: u32, value: u32);
    safe fn transcribe(on: bool) -> bool;
    safe fn begin(name: *const u8, length: usize);
    safe fn append(bytes: *const u8, length: usize);
    safe fn commit() -> bool;
    /// These two give a length, or less than 0 for none.
    safe fn open(name: *const u8, length: usize) -> isize;
    safe fn name_after(previous: *const u8, length: usize, name: &mut [u8; SAVE_NAME]) -> isize;
    safe fn read_at(offset: usize, buffer: *mut u8, length: usize) -> bool;
}

/// Where the page puts a line or a name. It has room for more than the engine takes.
pub type Text = [u8; 256];

struct Page;

/// Does the request that `play.js` knows by this number.
pub fn answer<W: Tables>(
    world: W,
    memory: &mut [u16],
    request: u32,
    text: &Text,
    value: u32,
) -> u32 {
    let Some(mut game) = Game::new(world, memory) else { return 0 };
    let text = text.get(..value as usize).unwrap_or(text);
    match request {
        0 => _ = game.start(value, &mut Page),
        1 => return (game.play(text, &mut Page) == Status::Quit).into(),
        2 => game.tell(Message::StatusPlace, &mut Page),
        3 => game.tell(Message::StatusProgress, &mut Page),
        4 => game.offers(&mut Page),
        5 => return game.save(text, &mut Page).into(),
        6 => return game.restore(text, &mut Page) as u32,
        _ => game.recap(&mut Page),
    }
    0
}

fn succeeds(has_succeeded: bool) -> Result<(), StorageError> {
    if has_succeeded { Ok(()) } else { Err(StorageError) }
}

impl Host for Page {
    fn write(&mut self, text: &[u8]) {
        write(text.as_ptr(), text.len());
    }

    fn event(&mut self, what: Event) {
        match what {
            Event::Style(style) => event(0, style as u32),
            Event::Pause => event(1, 0),
            Event::Wait(milliseconds) => event(2, milliseconds),
            Event::Clear => event(3, 0),
            Event::Ended(_) => {}
        }
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn transcribe(&mut self, on: bool) -> bool {
        transcribe(on)
    }
}

impl Saves for Page {
    fn begin(&mut self, name: &[u8]) -> Result<(), StorageError> {
        begin(name.as_ptr(), name.len());
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), StorageError> {
        append(bytes.as_ptr(), bytes.len());
        Ok(())
    }

    fn commit(&mut self) -> Result<(), StorageError> {
        succeeds(commit())
    }

    fn open(&mut self, name: &[u8]) -> Result<usize, StorageError> {
        open(name.as_ptr(), name.len()).try_into().map_err(|_| StorageError)
    }

    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), StorageError> {
        succeeds(read_at(offset, buffer.as_mut_ptr(), buffer.len()))
    }

    fn name_after(&mut self, previous: &[u8], name: &mut [u8; SAVE_NAME]) -> Option<usize> {
        name_after(previous.as_ptr(), previous.len(), name).try_into().ok()
    }
}
