//! A short way to describe one route.

use utoipa::{
    PartialSchema, ToSchema,
    openapi::{
        Content, HttpMethod, ObjectBuilder, Paths, Ref, RefOr, Required, ResponseBuilder, Schema, SecurityRequirement,
        path::{OperationBuilder, ParameterBuilder, ParameterIn},
        request_body::RequestBodyBuilder,
    },
};

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

/// Every schema that has been referred to, and those that they refer to in turn.
#[derive(Default)]
pub(super) struct Schemas(pub Vec<(String, RefOr<Schema>)>);

impl Schemas {
    pub fn refer<T: ToSchema>(&mut self) -> RefOr<Schema> {
        self.0.push((T::name().into(), T::schema()));
        T::schemas(&mut self.0);
        Ref::from_schema_name(T::name()).into()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    Public,
    Player,
    Admin,
}

impl Access {
    pub const PLAYER_TOKEN: &str = "token";
    pub const ADMIN_TOKEN: &str = "adminToken";
}

/// A media type, and how to find its schema.
type Media = (&'static str, fn(&mut Schemas) -> RefOr<Schema>);

/// A name and what it means.
type Field = (&'static str, &'static str);

pub struct Route {
    method: HttpMethod,
    id: String,
    path: String,
    summary: &'static str,
    access: Access,
    query: Vec<Field>,
    form: Vec<Field>,
    body: Option<Media>,
    status: u16,
    replies: Vec<Media>,
}

/// `line` is a method and a path. Unless told otherwise, the route takes a player's token and answers 204.
pub fn route(line: &str, summary: &'static str) -> Route {
    let (method, path) = match line.split_once(' ') {
        Some(("GET", path)) => (HttpMethod::Get, path),
        Some(("POST", path)) => (HttpMethod::Post, path),
        Some(("PUT", path)) => (HttpMethod::Put, path),
        Some(("DELETE", path)) => (HttpMethod::Delete, path),
        _ => panic!("{line} is no method and path"),
    };
    let words = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let id = Vec::from_iter(words).join("_").to_lowercase();
    let (query, form, replies) = Default::default();
    Route {
        method,
        id,
        path: path.into(),
        summary,
        access: Access::Player,
        query,
        form,
        body: None,
        status: 204,
        replies,
    }
}

impl Route {
    pub(super) fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub fn public(self) -> Self {
        self.access(Access::Public)
    }

    pub fn query(mut self, name: &'static str, meaning: &'static str) -> Self {
        self.query.push((name, meaning));
        self
    }

    pub fn field(mut self, name: &'static str, meaning: &'static str) -> Self {
        self.form.push((name, meaning));
        self
    }

    pub fn takes<T: ToSchema>(self) -> Self {
        Self { body: Some((JSON, Schemas::refer::<T>)), ..self }
    }

    pub fn takes_text(self, media_type: &'static str) -> Self {
        Self { body: Some((media_type, |_| String::schema())), ..self }
    }

    pub fn gives<T: ToSchema>(self) -> Self {
        self.reply((JSON, Schemas::refer::<T>))
    }

    pub fn creates<T: ToSchema>(self) -> Self {
        self.gives::<T>().status(201)
    }

    /// One `T` a line.
    pub fn streams<T: ToSchema>(self) -> Self {
        self.reply((crate::media::NDJSON, Schemas::refer::<T>))
    }

    pub fn gives_text(self, media_type: &'static str) -> Self {
        self.reply((media_type, |_| String::schema()))
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    fn reply(mut self, media: Media) -> Self {
        self.replies.push(media);
        self.status(200)
    }

    pub(super) fn add_to(self, paths: &mut Paths, schemas: &mut Schemas, section: &str, error: &RefOr<Schema>) {
        let parameter = |name: &str, place, required| {
            ParameterBuilder::new().name(name).parameter_in(place).required(required).schema(Some(String::schema()))
        };
        let mut operation =
            OperationBuilder::new().operation_id(Some(self.id)).tag(section).summary(Some(self.summary));
        for name in self.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
            operation = operation.parameter(parameter(name, ParameterIn::Path, Required::True));
        }
        for (name, meaning) in self.query {
            operation =
                operation.parameter(parameter(name, ParameterIn::Query, Required::False).description(Some(meaning)));
        }

        let text = |meaning| ObjectBuilder::new().schema_type(utoipa::openapi::Type::String).description(Some(meaning));
        let form = self.form.iter().fold(ObjectBuilder::new(), |form, &(name, it)| form.property(name, text(it)));
        let body = self.body.map(|(media_type, schema)| (media_type, schema(schemas)));
        let body = body.or((!self.form.is_empty()).then(|| (FORM, form.into())));
        operation = operation.request_body(body.map(|(media_type, schema)| {
            RequestBodyBuilder::new().content(media_type, Content::new(Some(schema))).build()
        }));

        let success = self.replies.into_iter().fold(ResponseBuilder::new(), |response, (media_type, schema)| {
            response.content(media_type, Content::new(Some(schema(schemas))))
        });
        let failure = ResponseBuilder::new().content(JSON, Content::new(Some(error.clone())));
        let needs = |token| SecurityRequirement::new::<_, _, &str>(token, []);
        let operation = operation
            .response(self.status.to_string(), success.description("Success."))
            .response("default", failure.description("An error that says what to do differently."))
            .security(match self.access {
                Access::Public => SecurityRequirement::default(),
                Access::Player => needs(Access::PLAYER_TOKEN),
                Access::Admin => needs(Access::ADMIN_TOKEN),
            });
        paths.add_path_operation(self.path, vec![self.method], operation);
    }
}
