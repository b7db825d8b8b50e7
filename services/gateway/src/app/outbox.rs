//! Working through the outbox. Any number of gateways may: each mail is claimed first.

use std::time::Duration;

use flagfall_game::{GameId, PlayerId};
use flagfall_model::Viewer;
use flagfall_store::{Mail, MailKind, Purpose};
use flagfall_telemetry::warn_rarely;
use lettre::{AsyncTransport, Message, message::header::ContentType};
use tokio::time::{sleep, timeout};

use super::{error::Result, gateway::App, mailer::Mailer, players, replaying, sessions::new_token};

const LOOK_EVERY: Duration = Duration::from_secs(2);
const NOTICE_EVERY: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(20);

/// It never ends, unless the site sends no mail.
pub(super) async fn keep_sending(app: &App) {
    let Some(mailer) = &app.mailer else { return };
    let send = async {
        loop {
            match send_some(app, mailer).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => warn_rarely!(error = %error.0, "cannot work through the outbox"),
            }
            timeout(LOOK_EVERY, mailer.queued.notified()).await.ok();
        }
    };
    let notice = async {
        loop {
            sleep(NOTICE_EVERY).await;
            notice_moves(app)
                .await
                .unwrap_or_else(|error| warn_rarely!(error = %error.0, "cannot look for moves to mail"));
        }
    };
    tokio::join!(send, notice);
}

/// Says whether there was any.
async fn send_some(app: &App, mailer: &Mailer) -> Result<bool> {
    let claimed = app.directory.claim_mail().await?;
    for mail in &claimed {
        let (token, hash) = new_token();
        let (subject, body) = compose(app, mail, &token).await?;
        let message = mail.address.parse().ok().and_then(|to| {
            let message = Message::builder().from(mailer.from.clone()).to(to).subject(subject).message_id(None);
            message.header(ContentType::TEXT_PLAIN).body(body).ok()
        });
        let Some(message) = message else {
            app.directory.forget_mail(mail).await?;
            continue;
        };
        let purpose = match mail.kind {
            MailKind::Confirm => Some(Purpose::Confirm),
            MailKind::Recover => Some(Purpose::Recover),
            MailKind::Move => None,
        };
        if let Some(purpose) = purpose
            && !app.directory.issue_link(mail, &hash, purpose).await?
        {
            continue;
        }
        let failure = match timeout(PATIENCE, mailer.transport.send(message)).await {
            Ok(sent) => sent.err().map(|error| error.to_string().replace(&mail.address, "(address)")),
            Err(_) => Some("it did not answer".into()),
        };
        metrics::counter!("flagfall_mails_total", "outcome" => if failure.is_some() { "failed" } else { "sent" })
            .increment(1);
        let Some(failure) = failure else {
            app.directory.forget_mail(mail).await?;
            continue;
        };
        warn_rarely!(failure, "the mail server did not take a mail");
        if let Some(purpose) = purpose {
            // Or an outage would use up the links that an account may have open.
            app.directory.take_ticket(&hash, purpose).await.ok();
        }
        app.directory.put_mail_off(mail).await?;
    }
    Ok(!claimed.is_empty())
}

/// A subject and a body.
async fn compose(app: &App, mail: &Mail, token: &str) -> Result<(String, String)> {
    let site = app.settings.get().settings.name.to_string();
    let name = players::rated(app, mail.player).await?.0.name;
    let ignore = "If you did not ask for this, ignore it. Nothing has changed.";
    let (subject, lead, path, close) = match mail.kind {
        MailKind::Confirm => (
            "Confirm your address",
            format!("Open this link within a day to make this the address of {name}:"),
            format!("/confirm#{token}"),
            ignore,
        ),
        MailKind::Recover => (
            "Choose a new password",
            format!("Open this link within an hour to choose a new password for {name}:"),
            format!("/recover#{token}"),
            ignore,
        ),
        MailKind::Move => (
            "It is your move",
            format!("{name}, your opponent has moved:"),
            format!("/game/{}", mail.game),
            "You can switch these mails off on your profile.",
        ),
    };
    Ok((format!("{subject} ({site})"), format!("{lead}\n\n{}\n\n{close}\n", app.config.url(&path))))
}

/// It looks at what has been committed, so a move costs nothing more for being mailed.
async fn notice_moves(app: &App) -> Result<()> {
    loop {
        let turns = app.directory.unnoticed_turns().await?;
        if turns.is_empty() {
            return Ok(());
        }
        for (game, due_at) in turns {
            let (plies, mover) = whose_turn(app, game).await?;
            app.directory.notice_turn(game, due_at, plies, mover).await?;
        }
    }
}

/// Nobody's, if the game is over or cannot be read.
async fn whose_turn(app: &App, id: GameId) -> Result<(usize, Option<PlayerId>)> {
    let read = replaying::read(app, None, async move |replayer| {
        let game = replayer.games(&[id], Viewer::Arbiter).await?.pop().map(|visible| visible.game);
        let game = game.filter(|game| game.outcome().is_none());
        Ok(game.map_or((0, None), |game| (game.plies().len(), Some(game.setup().seats[game.turn()].player))))
    });
    read.await
}
