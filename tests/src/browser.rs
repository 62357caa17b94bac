//! Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub struct Browser {
    driver: Child,
    session: String,
    pub downloads: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("ChromeDriver is installed");
        let mut lines =
            BufReader::new(driver.stdout.as_mut().expect("a pipe")).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")))
            .expect("a port");
        let downloads = tempfile::tempdir().expect("a folder");
        let options = json!({
            "args": ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"],
            "prefs": { "download.default_directory": downloads.path() },
        });
        let mut browser =
            Self { driver, session: format!("http://127.0.0.1:{port}/session"), downloads };
        let wanted = json!({ "goog:chromeOptions": options, "timeouts": { "implicit": 20_000 } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().expect("a session"));
        browser
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        let response = minreq::post(format!("{}{path}", self.session))
            .with_body(body.to_string())
            .send()
            .expect("the driver answers");
        let mut answer: Value = serde_json::from_slice(response.as_bytes()).expect("JSON");
        assert_eq!(response.status_code, 200, "{path} {body}: {answer}");
        answer["value"].take()
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({ "url": format!("file://{}", page.display()) }));
        self.find("#log p");
    }

    /// Waits for the element, and gives its path.
    #[track_caller]
    pub fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().and_then(|found| found.values().next()?.as_str());
        format!("/element/{}", id.expect("an element"))
    }

    pub fn type_in(&self, selector: &str, keys: &str) {
        self.post(&format!("{}/value", self.find(selector)), json!({ "text": keys }));
    }

    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.find(selector)), json!({}));
    }

    /// Types each command, goes on past each pause, and gives the page's own copy of the text.
    pub fn play(&self, commands: &[&str]) -> String {
        self.run(&format!(
            "const [line, form, offers] = ['line', 'form', 'offers'].map(id => document.getElementById(id));
             for (const command of {}.concat([null])) {{
               while (form.ariaBusy == 'true') {{
                 offers.firstChild?.click();
                 await new Promise(resolve => setTimeout(resolve));
               }}
               if (command != null) {{ line.value = command; form.requestSubmit(); }}
             }}
             let blob;
             const real = URL.createObjectURL;
             URL.createObjectURL = given => (blob = given, 'javascript:');
             document.getElementById('transcript').click();
             URL.createObjectURL = real;
             return blob.text();",
            serde_json::json!(commands)
        ))
    }

    /// Runs the body of an async function.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let value = self.post(
            "/execute/sync",
            json!({ "script": format!("return (async () => {{ {script} }})()"), "args": [] }),
        );
        value.as_str().map_or_else(|| value.to_string(), str::to_owned)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = (minreq::delete(&self.session).send(), self.driver.kill(), self.driver.wait());
    }
}
