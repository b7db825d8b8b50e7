//! `flagfall cells`: listing, draining and removing a site's cells. `flagfall migrate` adds one.

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use flagfall_store::{Access, CellSettings, Directory};
use serde_json::json;

use crate::{
    flags,
    output::{aligned, count, print},
};

const CONNECTIONS: u32 = 2;

#[derive(Args)]
pub struct Cells {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// The directory, as postgres://USER@HOST/DATABASE
    #[arg(long, global = true, env = "FLAGFALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// The password of the directory and of the cells' databases, if it is not in their URLs
    #[arg(long, global = true, env = "FLAGFALL_DATABASE_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    database_password: Option<String>,
    /// List them as one JSON array
    #[arg(long, env = "FLAGFALL_JSON")]
    json: bool,
}

#[derive(Subcommand)]
enum Verb {
    /// Give a cell no new games. Its running games go on
    Drain { name: String },
    /// Give a drained cell games again
    Open { name: String },
    /// Move a drained cell's finished games into the directory, and forget the cell
    Remove {
        name: String,
        /// Its database is gone for good. This aborts its running games, and the rest keep their results but no moves
        #[arg(long)]
        lost: bool,
    },
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(Cells { verb, database_url, database_password, json }: Cells) -> Result<()> {
    let url = database_url.context("name the directory with --database-url")?;
    let database = flags::postgres(&url, &database_password, CONNECTIONS, Access::Write)?;
    database.check().await.context("cannot use the directory")?;
    let directory = Directory::on(&database);
    let Some(verb) = verb else { return list(&directory, json).await };
    let (Verb::Drain { name } | Verb::Open { name } | Verb::Remove { name, .. }) = &verb;
    let cell = directory.cell_named(&name.trim().to_ascii_lowercase()).await?;
    let name = &cell.settings.name;
    match verb {
        Verb::Drain { .. } => {
            directory.set_draining(&cell, true).await?;
            let running = count(directory.running_in(cell.id).await?, "running game");
            println!("{name} gets no new games, and has {running}.");
        }
        Verb::Open { .. } => {
            directory.set_draining(&cell, false).await?;
            println!("{name} gets games again.");
        }
        Verb::Remove { lost, .. } => {
            let url = cell.settings.stores.database_url.as_ref();
            let url = url.context("the first cell shares the directory's database, so it can only be drained")?;
            let own = flags::postgres(url, &database_password, CONNECTIONS, Access::Write)?;
            let moved = if lost {
                database.remove_lost_cell(&cell, &own).await
            } else {
                database.remove_cell(&cell, &own).await
            };
            let moved = moved.with_context(|| format!("cannot remove {name}"))?;
            println!("Moved {} into the directory, and removed {name}. Stop its processes.", count(moved, "game"));
        }
    }
    Ok(())
}

async fn list(directory: &Directory, as_json: bool) -> Result<()> {
    let mut objects = Vec::new();
    let mut rows = Vec::new();
    for cell in directory.cells().await? {
        let running = directory.running_in(cell.id).await?;
        let CellSettings { name, region, url, .. } = cell.settings;
        objects.push(json!({
            "name": name, "region": region, "url": url, "is_draining": cell.is_draining,
            "running_games": running,
        }));
        let state = if cell.is_draining { "draining" } else { "open" };
        rows.push([name, region, state.into(), running.to_string(), url.unwrap_or_default()]);
    }
    print(match as_json {
        true => format!("{}\n", json!(objects)),
        false if rows.is_empty() => {
            "The site has one cell, which has no name. `flagfall migrate --cell` names it.\n".into()
        }
        false => aligned(["CELL", "REGION", "STATE", "RUNNING", "URL"], rows),
    })
}
