@echo off
rem Put this file and tasidecar.jar in the folder of the server's own jar.
cd /d "%~dp0"
java -Xmx2G -jar tasidecar.jar nogui
pause
