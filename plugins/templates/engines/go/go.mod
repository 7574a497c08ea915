module sql2sqlx/gohelper

go 1.18
