//! A protobuf definition may grow, but each released number keeps its meaning.

use std::{collections::BTreeSet, fs, path::Path};

use protox::{Compiler, prost_reflect::DescriptorPool};

use super::{releases, unpack};

/// All that the wire format depends on, a line for each field, enum value and method.
fn promises(pool: &DescriptorPool) -> BTreeSet<String> {
    let fields = pool.all_messages().flat_map(|message| Vec::from_iter(message.fields())).map(|field| {
        let choice = field.containing_oneof().map(|oneof| oneof.name().to_owned());
        format!("{} = {}: {:?} {:?} {choice:?}", field.full_name(), field.number(), field.cardinality(), field.kind())
    });
    let values = pool.all_enums().flat_map(|each| Vec::from_iter(each.values()));
    let methods = pool.services().flat_map(|service| Vec::from_iter(service.methods())).map(|method| {
        let streams = (method.is_client_streaming(), method.is_server_streaming());
        format!("{}({}) -> {} {streams:?}", method.full_name(), method.input().full_name(), method.output().full_name())
    });
    fields.chain(values.map(|value| format!("{} = {}", value.full_name(), value.number()))).chain(methods).collect()
}

fn compile(root: &Path) -> DescriptorPool {
    Compiler::new([root]).unwrap().open_file("flagfall/v1/shard.proto").unwrap().descriptor_pool()
}

#[test]
fn the_definitions_break_nothing_that_was_released() {
    let now = promises(&compile(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../proto")));
    for release in releases() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("flagfall/v1")).unwrap();
        for name in ["log.proto", "shard.proto"] {
            fs::write(root.path().join("flagfall/v1").join(name), unpack(&release, name)).unwrap();
        }
        let then = promises(&compile(root.path()));
        assert!(then.len() > 100 && then.is_subset(&now), "{:#?}", Vec::from_iter(then.difference(&now)));
    }
}
