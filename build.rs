//! Gives the Windows programs their icon.

fn main() {
    println!("cargo::rerun-if-changed=packaging/icon.ico");
    #[cfg(windows)]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some()
        && let Err(error) = winresource::WindowsResource::new().set_icon("packaging/icon.ico").compile()
    {
        println!("cargo::warning=the program will have no icon: {error}");
    }
}
