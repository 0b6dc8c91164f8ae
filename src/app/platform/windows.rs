//! Asks Windows what each monitor is connected to.

use windows_sys::Win32::Devices::Display::{
    DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME, DISPLAYCONFIG_DEVICE_INFO_HEADER, DISPLAYCONFIG_MODE_INFO,
    DISPLAYCONFIG_OUTPUT_TECHNOLOGY_DISPLAYPORT_EMBEDDED, DISPLAYCONFIG_OUTPUT_TECHNOLOGY_INTERNAL,
    DISPLAYCONFIG_OUTPUT_TECHNOLOGY_LVDS, DISPLAYCONFIG_OUTPUT_TECHNOLOGY_UDI_EMBEDDED, DISPLAYCONFIG_PATH_INFO,
    DISPLAYCONFIG_SOURCE_DEVICE_NAME, DisplayConfigGetDeviceInfo, GetDisplayConfigBufferSizes, QDC_ONLY_ACTIVE_PATHS,
    QueryDisplayConfig,
};
use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use winit::monitor::MonitorHandle;

use crate::app::screens::Connection;

/// A path leads from a part of the desktop to one connector. `None` if the paths change while they are read.
#[expect(unsafe_code, reason = "winit does not say what a monitor is connected to")]
fn active_paths() -> Option<Vec<DISPLAYCONFIG_PATH_INFO>> {
    let (mut path_count, mut mode_count) = (0, 0);
    // SAFETY: both pointers are to live integers.
    if unsafe { GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &mut path_count, &mut mode_count) } != ERROR_SUCCESS
    {
        return None;
    }
    let mut paths = vec![DISPLAYCONFIG_PATH_INFO::default(); path_count as usize];
    let mut modes = vec![DISPLAYCONFIG_MODE_INFO::default(); mode_count as usize];
    // SAFETY: each buffer is as long as its count says. With this flag the last argument must be null.
    let status = unsafe {
        QueryDisplayConfig(
            QDC_ONLY_ACTIVE_PATHS,
            &mut path_count,
            paths.as_mut_ptr(),
            &mut mode_count,
            modes.as_mut_ptr(),
            std::ptr::null_mut(),
        )
    };
    paths.truncate(path_count as usize);
    (status == ERROR_SUCCESS).then_some(paths)
}

/// The name that winit gives the monitor too, such as `\\.\DISPLAY1`.
#[expect(unsafe_code, reason = "winit does not say what a monitor is connected to")]
fn source_name(path: &DISPLAYCONFIG_PATH_INFO) -> Option<String> {
    let header = DISPLAYCONFIG_DEVICE_INFO_HEADER {
        r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME,
        size: size_of::<DISPLAYCONFIG_SOURCE_DEVICE_NAME>() as u32,
        adapterId: path.sourceInfo.adapterId,
        id: path.sourceInfo.id,
    };
    let mut request = DISPLAYCONFIG_SOURCE_DEVICE_NAME { header, viewGdiDeviceName: [0; 32] };
    // SAFETY: the request begins with its header, which gives its type and size.
    let status = unsafe { DisplayConfigGetDeviceInfo((&raw mut request).cast()) };
    let name = request.viewGdiDeviceName.split(|unit| *unit == 0).next()?;
    (status == 0).then(|| String::from_utf16_lossy(name))
}

fn is_internal(path: &DISPLAYCONFIG_PATH_INFO) -> bool {
    matches!(
        path.targetInfo.outputTechnology,
        DISPLAYCONFIG_OUTPUT_TECHNOLOGY_INTERNAL
            | DISPLAYCONFIG_OUTPUT_TECHNOLOGY_LVDS
            | DISPLAYCONFIG_OUTPUT_TECHNOLOGY_DISPLAYPORT_EMBEDDED
            | DISPLAYCONFIG_OUTPUT_TECHNOLOGY_UDI_EMBEDDED
    )
}

/// Windows lists a duplicated display as one monitor, with a path to each connector.
pub fn connection(monitor: &MonitorHandle) -> Connection {
    let name = monitor.name();
    let mut paths = active_paths().unwrap_or_default();
    paths.retain(|path| source_name(path) == name);
    Connection { is_built_in: paths.iter().any(is_internal), is_duplicated: paths.len() > 1 }
}
