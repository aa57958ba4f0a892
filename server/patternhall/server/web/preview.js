// Takes a person from a shared link to its screen. Chat apps run no script, and read the preview.

location.replace(document.links[0].href);
