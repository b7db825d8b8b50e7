//! A URL with several hosts, in either of libpq's spellings: `//a:5432,b:5433/db` or `?host=a,b&port=5432,5433`.

use sqlx::{Error, postgres::PgConnectOptions};

const MAX_HOSTS: usize = 16;

/// One for each host, and at least one.
pub(super) fn parse(url: &str) -> Result<Vec<PgConnectOptions>, Error> {
    let (location, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, rest) = location.split_once("://").ok_or_else(|| invalid("write postgres://USER@HOST/DATABASE"))?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (user, addresses) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));

    let mut settings = Vec::from_iter(form_urlencoded::parse(query.as_bytes()));
    // A primary is always what is looked for.
    settings.retain(|(key, _)| key != "target_session_attrs");
    let list = |text: &str| Vec::from_iter(text.split(',').map(|item| item.trim().to_owned()));
    let addresses = list(addresses);
    let lists = ["host", "hostaddr", "port"].map(|name| {
        let values = settings.extract_if(.., |(key, _)| key == name).last().map(|(_, values)| list(&values));
        (name, values.unwrap_or_default())
    });
    let count = lists.iter().map(|(_, values)| values.len()).fold(addresses.len(), usize::max);
    if count > MAX_HOSTS {
        return Err(invalid(&format!("name at most {MAX_HOSTS} hosts")));
    }
    if count > 1 && addresses.len() > 1 && addresses.iter().any(String::is_empty) {
        return Err(invalid("a host is missing beside a comma"));
    }
    let pick = |values: &[String], index: usize| match values {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        _ if values.len() == count => Ok(Some(values[index].clone())),
        _ => Err(invalid("give one port, or one for each host")),
    };
    let one_host = |index| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(&settings);
        for (name, values) in &lists {
            query.extend_pairs(pick(values, index)?.map(|value| (name, value)));
        }
        let address = pick(&addresses, index)?.unwrap_or_default();
        // A URL cannot have a user without a host, and libpq's can.
        let address = if address.is_empty() && !user.is_empty() { "localhost" } else { &address };
        format!("{scheme}://{user}{address}{path}?{}", query.finish()).parse()
    };
    (0..count).map(one_host).collect()
}

fn invalid(remedy: &str) -> Error {
    Error::Configuration(remedy.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(url: &str) -> Vec<String> {
        let name = |each: PgConnectOptions| {
            format!("{}@{}:{}/{}", each.get_username(), each.get_host(), each.get_port(), each.get_database().unwrap())
        };
        parse(url).unwrap().into_iter().map(name).collect()
    }

    #[test]
    fn both_spellings_of_a_list_give_the_same_hosts() {
        for url in [
            "postgres://me:a,b@one:1,two:2/db",
            "postgres://me@one:1, two:2/db?target_session_attrs=read-write",
            "postgresql://me@/db?host=one,two&port=1,2",
            "postgres:///db?user=me&host=one%2Ctwo&port=1%2C2",
        ] {
            assert_eq!(hosts(url), ["me@one:1/db", "me@two:2/db"], "{url}");
        }
        assert_eq!(hosts("postgres://me@[::1],two/db?port=7"), ["me@[::1]:7/db", "me@two:7/db"]);
    }

    #[test]
    fn a_broken_list_is_refused() {
        for url in ["postgres://one,/db", "postgres:///db?host=a,b,c&port=1,2", "postgres://one:x,two/db"] {
            assert!(parse(url).is_err(), "{url}");
        }
    }
}
