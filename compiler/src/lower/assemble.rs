//! Gathers the world's code. Identical blocks are stored once.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use talekiln_engine::tables::{Code, LONGEST_INSTRUCTION, Op};

use super::block::Block;
use super::fold::Folder;
use super::pack::Packer;
use crate::diagnostics::Diagnostics;
use crate::ir::{DefineId, Expr, LocalId, Script, World};
use crate::sources::Span;

const LARGEST_CODE: usize = 1 << 24;

pub struct Assembler<'w> {
    pub world: &'w World,
    pub folder: Folder<'w>,
    pub packer: Option<Packer>,
    /// All that the code prints, if it is to be packed.
    pub texts: IndexSet<String>,
    pub diagnostics: &'w mut Diagnostics,
    /// A bit for each that some code uses.
    pub ops: u128,
    pub services: u64,
    /// The letters beyond ASCII in names and other values.
    pub letters: IndexSet<char>,
    code: Vec<u8>,
    blocks: IndexMap<Vec<u8>, Code, RandomState>,
    routines: IndexMap<DefineId, Code>,
}

impl<'w> Assembler<'w> {
    pub fn new(
        world: &'w World,
        folder: Folder<'w>,
        packer: Option<Packer>,
        diagnostics: &'w mut Diagnostics,
    ) -> Self {
        let mut blocks =
            IndexMap::with_capacity_and_hasher(2 * world.objects.len(), RandomState::default());
        blocks.insert(vec![Op::Return as u8], Code::NONE);
        Self {
            world,
            folder,
            packer,
            texts: IndexSet::new(),
            diagnostics,
            ops: 1 << Op::Extend as u8,
            services: 0,
            letters: IndexSet::new(),
            code: vec![Op::Return as u8],
            blocks,
            routines: IndexMap::new(),
        }
    }

    pub fn script(&mut self, script: &Script) -> Code {
        self.script_unless(script, &Expr::Nothing)
    }

    /// Gives no code if it comes to `default`, which is what the engine then assumes.
    pub fn script_unless(&mut self, script: &Script, default: &Expr) -> Code {
        if script.expr == *default {
            return Code::NONE;
        }
        match self.folder.fold(script.expr.clone()) {
            Expr::Literal(text) => self.literal(&text),
            folded if folded == *default => Code::NONE,
            folded => self.block(&folded, &[], script.span),
        }
    }

    /// Code that only prints this, which is also how the engine reads it as a value.
    pub fn literal(&mut self, text: &str) -> Code {
        let text = &text[..text.floor_char_boundary(u8::MAX.into())];
        self.letters.extend(text.chars().filter(|&letter| !letter.is_ascii() || letter == '\''));
        self.intern([&[Op::PrintLast as u8, text.len() as u8], text.as_bytes()].concat())
    }

    pub fn routines(&self) -> Vec<Code> {
        self.routines.values().copied().collect()
    }

    pub fn blocks(&self) -> Vec<Range<usize>> {
        self.blocks.iter().map(|(bytes, code)| code.index()..code.index() + bytes.len()).collect()
    }

    pub fn finish(&mut self) -> Vec<u8> {
        if self.code.len() > LARGEST_CODE {
            self.diagnostics.error(
                None,
                format!("the world's texts and rules come to more than {} MiB", LARGEST_CODE >> 20),
            );
        }
        [&self.code, &[0; LONGEST_INSTRUCTION][..]].concat()
    }

    pub fn block(&mut self, expr: &Expr, parameters: &[LocalId], span: Span) -> Code {
        let (bytes, overflowed) = Block::write(self, expr, parameters);
        if overflowed {
            self.diagnostics
                .error(span, "this has too many `let` values and unfinished sums at once")
                .help("move part of it into a `[define.ID]`");
        }
        self.intern(bytes)
    }

    fn intern(&mut self, bytes: Vec<u8>) -> Code {
        *self.blocks.entry(bytes).or_insert_with_key(|bytes| {
            self.code.extend_from_slice(bytes);
            Code((self.code.len() - bytes.len()) as u32)
        })
    }

    /// The number by which code calls a definition.
    pub fn routine(&mut self, id: DefineId) -> usize {
        self.routines.get_index_of(&id).unwrap_or_else(|| {
            let (define, body) = (&self.world.defines[id.0], self.folder.define(id).clone());
            let code = self.block(&body, &define.parameters, define.body.span);
            self.routines.insert_full(id, code).0
        })
    }
}
