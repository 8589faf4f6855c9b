find_package(Poco CONFIG REQUIRED COMPONENTS DataSQLite)
find_package(SQLite3 REQUIRED)

odh_layer(store USES base LIBS Poco::DataSQLite SQLite::SQLite3)
