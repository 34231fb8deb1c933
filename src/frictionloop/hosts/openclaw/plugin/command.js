// `fl init` replaces this with the path of the launcher.
export default ["frictionloop", "hook", "openclaw"];
