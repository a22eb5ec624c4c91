VERSION = "0.1.0"
RELEASE_DATE = "03-JAN-2027"  # dates the flat-file entries, which must not depend on the clock
