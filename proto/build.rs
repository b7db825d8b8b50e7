//! Generates the messages and the service. protox stands in for `protoc`, so building needs no outside tool.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=flagfall");
    let files = protox::compile(["flagfall/v1/log.proto", "flagfall/v1/shard.proto"], ["."])?;
    Ok(tonic_prost_build::configure().bytes(".flagfall.v1").compile_fds(files)?)
}
