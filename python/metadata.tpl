Metadata-Version: 2.4
Name: {name}
Version: {version}
Summary: A C and C++ toolchain for old Linux systems and chosen CPUs, with an auditor, releases and wheels
Requires-Python: >={python}
Requires-Dist: auditwheel>=6.4
Requires-Dist: build>=1.0
Requires-Dist: pip>=25.0
Requires-Dist: pyelftools>=0.29
{license_files}
