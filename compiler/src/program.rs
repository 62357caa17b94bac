//! What a whole program needs beside its world's tables: a memory map and the linker's orders.

use std::path::Path;

use talekiln_engine::World;

use crate::{Compiled, Platform, Recipe, Report};

/// The files and linker arguments that make a crate's `talekiln::main!()` a program.
#[derive(Debug)]
pub struct Program {
    pub world: &'static World,
    #[doc(hidden)]
    pub sources: std::sync::Arc<crate::Sources>,
    /// The author's Rust functions, which the crate must define.
    pub natives: Vec<String>,
    /// Names and contents, for the build script's output folder.
    pub files: Vec<(&'static str, String)>,
    /// Lines for cargo, from the build script.
    pub orders: Vec<String>,
}

/// Bakes a world for a platform or, with none, for an ordinary program on std.
pub fn program(recipe: Recipe, platform: Option<Platform>) -> Result<Compiled<Program>, Report> {
    let seed = recipe.seed;
    crate::compile(&Recipe { platform, ..recipe }, None, true, |lowered, ir, sources| {
        let world = lowered.world;
        let mut files = vec![
            ("world.rs", crate::emit::source(&lowered, &ir, sources)),
            ("seed.rs", format!("{seed:?}")),
        ];
        files.push(("about.txt", format!("{}\n{}", world.id, ir.title)));
        files.extend(platform.and_then(|platform| platform.script(world)));
        let arguments = platform.into_iter().flat_map(Platform::link_arguments);
        let mut orders: Vec<_> =
            arguments.map(|argument| format!("rustc-link-arg-bins={argument}")).collect();
        orders.push("rustc-check-cfg=cfg(bare)".into());
        orders.extend(platform.map(|_| "rustc-cfg=bare".into()));
        Program {
            world,
            sources: sources.clone(),
            natives: ir.natives.into_iter().map(|native| native.name).collect(),
            files,
            orders,
        }
    })
}

impl Program {
    /// Whether it is small enough for `talekiln`'s feature `narrow`.
    pub fn is_narrow(&self) -> bool {
        crate::emit::largest_offset(self.world) <= u16::MAX.into()
    }

    /// Writes the files, and gives all that the build script must print.
    pub fn write(&self, folder: &Path) -> std::io::Result<String> {
        self.files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
        let places = [
            format!("rustc-link-search={}", folder.display()),
            format!("rustc-env=TALEKILN_OUT={}", folder.display()),
        ];
        Ok(self.orders.iter().chain(&places).map(|order| format!("cargo::{order}\n")).collect())
    }
}
