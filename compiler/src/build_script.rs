//! What a crate's `build.rs` can call. Errors fail the build.

use std::path::{Path, PathBuf};

use crate::{Compiled, Platform, Recipe, Report, bake, program};

/// Bakes a world, for `talekiln::built_world!()` to include.
pub fn build(recipe: impl Into<Recipe>) {
    deliver(bake(recipe), |source, folder| std::fs::write(folder.join("world.rs"), source));
}

/// Bakes a whole game for the target that cargo is building for, for `talekiln::main!()`.
pub fn build_game(recipe: impl Into<Recipe>) {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let platform = Platform::of(&variable("TARGET"), variable("PROFILE") == "release");
    deliver(program(recipe.into(), platform), |program, folder| {
        program.write(folder).map(|orders| print!("{orders}"))
    });
}

fn deliver<T>(
    baked: Result<Compiled<T>, Report>,
    write: impl FnOnce(T, &Path) -> std::io::Result<()>,
) {
    let (Ok(Compiled { warnings: report, .. }) | Err(report)) = &baked;
    report.inputs().for_each(|input| println!("cargo::rerun-if-changed={}", input.display()));
    let level = if baked.is_ok() { "warning" } else { "error" };
    report.to_string().lines().for_each(|line| println!("cargo::{level}={line}"));
    let Ok(Compiled { output, .. }) = baked else { return };
    match std::env::var_os("OUT_DIR").map(|folder| write(output, &PathBuf::from(folder))) {
        Some(Ok(())) => {}
        Some(Err(error)) => println!("cargo::error=cannot write the baked world: {error}"),
        None => println!("cargo::error=a world can be built only from a build script"),
    }
}
