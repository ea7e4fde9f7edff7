//! What a column's heading says that it holds.

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    FirstName,
    LastName,
    Id,
    Login,
    Email,
    /// Of Moodle's worksheet, and of GitHub Classroom's roster.
    Identifier,
}

/// In lower case, with letters and digits only.
const HEADINGS: [(Column, &str); 7] = [
    (
        Column::Name,
        "name names fullname student students studentname person people participant \
         이름 성명 전체이름 학생 학생명 nombre nom vollständigername 氏名 姓名",
    ),
    (Column::FirstName, "firstname givenname forename first vorname prénom"),
    (Column::LastName, "lastname surname familyname last nachname apellido apellidos 성"),
    (Column::Id, "id studentid studentnumber idnumber userid 학번 id번호 matrikelnummer"),
    (
        Column::Login,
        "login loginid username user github githubusername sisuserid sisloginid folder 아이디",
    ),
    (Column::Email, "email emailaddress mail emailadresse 이메일 이메일주소"),
    (Column::Identifier, "identifier 식별자"),
];

impl Column {
    pub fn under(heading: &str) -> Option<Self> {
        let heading = plain(heading);
        let is_listed = |list: &str| list.split_whitespace().any(|known| known == heading);
        HEADINGS.iter().find(|(_, list)| is_listed(list)).map(|(column, _)| *column)
    }
}

pub fn plain(heading: &str) -> String {
    heading.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
