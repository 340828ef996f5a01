"""Most of hspeak is imported by name when it is first needed, which PyInstaller cannot follow."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import hspeak

hiddenimports = [*hspeak._HOMES, "hspeak.namesakes"]
hiddenimports += collect_submodules("compat") + collect_submodules("scheduler")
datas = collect_data_files("hspeak") + collect_data_files("compat")
