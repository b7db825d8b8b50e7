//! Builds the client with npm, unless `FLAGFALL_WEB_DIST` names a folder that already holds a build.
//! All work happens in `OUT_DIR`, because `cargo install` may not write to the sources.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What `npm run build` reads, relative to this crate.
const SOURCES: &[&str] = &[
    "build",
    "client",
    "index.html",
    "package-lock.json",
    "package.json",
    "public",
    "tsconfig.json",
    "vite.config.ts",
    "../../libs/api/openapi.json",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=FLAGFALL_WEB_DIST");
    let dist = match env::var_os("FLAGFALL_WEB_DIST") {
        Some(dist) => prebuilt(dist.into())?,
        None => build()?,
    };
    println!("cargo::rustc-env=FLAGFALL_WEB_DIST={}", dist.display());
    Ok(())
}

fn prebuilt(dist: PathBuf) -> io::Result<PathBuf> {
    if !dist.is_absolute() || !dist.join("index.html").is_file() {
        let problem = format!("FLAGFALL_WEB_DIST must be the absolute path of a built client, not {}", dist.display());
        return Err(io::Error::other(problem));
    }
    println!("cargo::rerun-if-changed={}", dist.display());
    Ok(dist)
}

fn build() -> io::Result<PathBuf> {
    let tree = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("tree");
    if tree.exists() {
        fs::remove_dir_all(&tree)?;
    }
    let web = tree.join("services/web");
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        copy(Path::new(source), &web.join(source))?;
    }
    npm(&web, &["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
    npm(&web, &["run", "build"])?;
    // Clippy and each profile have an OUT_DIR of their own, and this is hundreds of megabytes.
    fs::remove_dir_all(web.join("node_modules"))?;
    Ok(web.join("dist"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    fs::create_dir_all(to.parent().expect("a file has a folder"))?;
    fs::copy(from, to).map(drop)
}

fn npm(dir: &Path, args: &[&str]) -> io::Result<()> {
    // Cargo reads this script's stdout as instructions, so npm's goes to stderr.
    let status = Command::new("npm").args(args).current_dir(dir).stdout(io::stderr()).status().map_err(|error| {
        io::Error::other(format!("the browser client needs Node.js 20.19 or later, but npm did not start: {error}"))
    })?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("`npm {}` failed", args.join(" ")))) }
}
