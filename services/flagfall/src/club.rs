//! The flags with which a club makes the site its own.

use clap::{ArgAction, Args, builder::BoolishValueParser};

#[derive(Args, Clone)]
#[command(next_help_heading = "Club")]
pub struct Club {
    /// What the page calls the site
    #[arg(long, env = "FLAGFALL_SITE_NAME", default_value = "flagfall", value_parser = site_name, value_name = "NAME")]
    site_name: String,
    /// Whether anyone may register. If not, accounts come from `flagfall admin import`
    #[arg(long, env = "FLAGFALL_SIGN_UP", default_value = "on", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    sign_up: bool,
    /// Whether one may play without an account
    #[arg(long, env = "FLAGFALL_GUESTS", default_value = "on", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    guests: bool,
    /// Whether opponents may chat
    #[arg(long, env = "FLAGFALL_CHAT", default_value = "on", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    chat: bool,
}

fn site_name(text: &str) -> Result<String, &'static str> {
    text.parse::<flagfall_api::Label>().map(|name| name.to_string()).or(Err("write a line of 1 to 60 characters"))
}

impl From<Club> for flagfall_gateway::Club {
    fn from(Club { site_name, sign_up, guests, chat }: Club) -> Self {
        Self { name: site_name, sign_up, guests, chat }
    }
}
