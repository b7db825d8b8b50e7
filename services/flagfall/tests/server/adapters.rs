//! One suite for each kind of adapter, run against both of its implementations.

/// Makes each `async fn(Adapter)` a test for each way of opening one.
macro_rules! conformance {
    ($opens:tt: $($test:ident),+ $(,)?) => { $(conformance!(@one $opens $test);)+ };
    (@one [$($open:ident),+] $test:ident) => {
        mod $test {$(
            #[tokio::test]
            async fn $open() {
                let (adapter, _kept) = super::$open().await;
                super::$test(adapter).await;
            }
        )+}
    };
}

mod bus;
mod cache;
mod store;
