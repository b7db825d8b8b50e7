//! The flags with which a club makes the site its own. One that is given wins over the console's setting.

use clap::{ArgAction, Args, builder::BoolishValueParser};
use flagfall_model::{FixedSettings, Label, Visibility};

#[derive(Args, Clone)]
#[command(next_help_heading = "Club (the console sets those that are not given)")]
pub struct Club {
    /// What the page calls the site [default: flagfall]
    #[arg(long, env = "FLAGFALL_SITE_NAME", value_parser = site_name, value_name = "NAME")]
    site_name: Option<Label>,
    /// Whether anyone may register. If not, organisers make the accounts [default: on]
    #[arg(long, env = "FLAGFALL_SIGN_UP", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    sign_up: Option<bool>,
    /// Whether one may play without an account [default: on]
    #[arg(long, env = "FLAGFALL_GUESTS", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    guests: Option<bool>,
    /// Whether opponents may chat [default: on]
    #[arg(long, env = "FLAGFALL_CHAT", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    chat: Option<bool>,
    #[command(flatten)]
    audience: Audience,
}

#[derive(Args, Clone)]
pub struct Audience {
    /// With members, visitors see no name, game or list, and there are no guests. It is stored, and so holds until
    /// something sets it again [default: public]
    #[arg(long, env = "FLAGFALL_VISIBILITY", value_parser = visibility, value_name = "public|members")]
    visibility: Option<Visibility>,
}

fn site_name(text: &str) -> Result<Label, &'static str> {
    text.parse().or(Err("write a line of 1 to 60 characters"))
}

fn visibility(text: &str) -> Result<Visibility, &'static str> {
    text.trim().parse().or(Err("write public or members"))
}

impl From<Audience> for FixedSettings {
    fn from(Audience { visibility }: Audience) -> Self {
        Self { visibility, ..Self::default() }
    }
}

impl From<Club> for FixedSettings {
    fn from(Club { site_name, sign_up, guests, chat, audience }: Club) -> Self {
        Self { name: site_name, sign_up, guests, chat, ..audience.into() }
    }
}
